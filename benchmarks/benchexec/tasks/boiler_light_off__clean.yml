format_version: "2.0"
input_files:
  - "../../hvac/boiler_light_off/clean.st"
  - "../../hvac/boiler_light_off/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
