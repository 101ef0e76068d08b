format_version: "2.0"
input_files:
  - "../../hvac/compressor_hours/clean.st"
  - "../../hvac/compressor_hours/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
