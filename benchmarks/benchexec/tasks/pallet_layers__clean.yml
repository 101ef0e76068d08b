format_version: "2.0"
input_files:
  - "../../packaging/pallet_layers/clean.st"
  - "../../packaging/pallet_layers/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
