format_version: "0.1"
id: heater_interface
name: "Heating strategies behind an interface"
domain: hvac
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
      seeded_defect: "One implementation of the interface also heats at 97 degrees."
      witness: "night, with water_temperature = 97."
features: [interface, codesys]
