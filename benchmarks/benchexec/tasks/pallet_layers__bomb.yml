format_version: "2.0"
input_files:
  - "../../packaging/pallet_layers/bomb.st"
  - "../../packaging/pallet_layers/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
