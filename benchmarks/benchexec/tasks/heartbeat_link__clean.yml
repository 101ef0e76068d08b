format_version: "2.0"
input_files:
  - "../../power_substation/heartbeat_link/clean.st"
  - "../../power_substation/heartbeat_link/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
