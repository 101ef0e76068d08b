format_version: "2.0"
input_files:
  - "../../packaging/parcel_queue/bomb.st"
  - "../../packaging/parcel_queue/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
