format_version: "2.0"
input_files:
  - "../../water_treatment/three_stage_plant/bomb.st"
  - "../../water_treatment/three_stage_plant/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
