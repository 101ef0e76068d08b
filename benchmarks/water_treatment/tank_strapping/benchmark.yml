format_version: "0.1"
id: tank_strapping
name: "Binary search of a strapping table"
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
      seeded_defect: "On one mark of the table the search stops narrowing."
      witness: "level_mm = 2400."
features: [loop, ranking, array]
