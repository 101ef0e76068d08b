format_version: "2.0"
input_files:
  - "../../water_treatment/sump_alarm/clean.st"
  - "../../water_treatment/sump_alarm/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
