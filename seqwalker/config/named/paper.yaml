# The paper's agent. No weights ship for it: train some and set planner.checkpoint.
agent: learned
scene: {simulator: habitat, folder: data/scene_datasets}
robot: {radius_m: 0.1, height_m: 1.5, climb_m: 0.2, sliding: true}
perception:
  image_text_model: open_clip:ViT-B-32-quickgelu/openai
  language_model: Qwen/Qwen1.5-0.5B
  selector: entropy
  label_every_steps: 1
map:
  labels: [shelving, chest of drawers, bed, cushion, fireplace, sofa, table, chair, cabinet, plant,
           counter, sink]
  crop_strides: [1]
  drop_range_m: 0
localization: {enabled: false}
policy:
  reads: sentences
  channels: [32, 64, 128, 128]
  kernel: 7
  downsample: pool
  attention_blocks: 4
  named_channels: 0
  width: 512
  memory: instruction
planner: {temperature: 0, stop_probability: null, mask_actions: false}
verification: {order_term: true, similarity_term: true, scale: 1}
training:
  language_model: full
  expert_decay: 0.5
  learning_rate: 2.5e-4
  weight_decay: 0
  inflection_weight: 3.2
  target_weight: 0
  naming_weight: 0
  whole_share: 0.6
  label_noise: 0
  pose_noise: 0
  other_cameras: 0
  # The paper gives no schedule. This one is sized for R2R, and has not been tuned.
  teacher_rounds: 10
  episodes_per_round: 5000
  learn_frames: 2000000
  buffer_rounds: 20
  batch_frames: 1000
