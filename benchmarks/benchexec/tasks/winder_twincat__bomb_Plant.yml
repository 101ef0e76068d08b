format_version: "2.0"
input_files:
  - "../../manufacturing/winder_twincat/bomb/Plant.plcproj"
  - "../../manufacturing/winder_twincat/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
