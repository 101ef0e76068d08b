format_version: "0.1"
id: valve_method
name: "Valve block with a method"
domain: chemical_batch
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
      seeded_defect: "After its 500th operation a valve ignores its permissive."
      witness: "Open and close one valve 250 times, then ask for both."
features: [method, codesys]
