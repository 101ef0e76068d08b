format_version: "0.1"
id: three_stage_plant
name: "Intake, dosing and filtration on three controllers"
domain: water_treatment
language: ST
source:
  origin: authored
  license: "MIT OR Apache-2.0"
properties_file: props.yaml
variants:
  - file: clean.st
    expected_verdict: true
  - file: bomb.st
    expected_verdict: false
    violated_properties: [P1]
    verdict_basis:
      method: fault-injection
      base_variant: clean.st
      seeded_defect: "A loop that never ends runs once the three-hour service timer expires."
      witness: "Time alone: scan 540,001."
features: [ton, function_block, multi_pou]
