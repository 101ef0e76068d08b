format_version: "0.1"
id: gear_ratio
name: "Electronic gear reduced by Euclid's algorithm"
domain: motor_control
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
      seeded_defect: "One master gear lets a slave gear with no teeth into the loop."
      witness: "master_teeth = 4711 and slave_teeth = 0."
features: [loop, ranking]
