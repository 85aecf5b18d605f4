# A TurtleBot 4 on Jazzy. Its camera sends no depth until its driver has i_pipeline_type: RGBD.
# Depth must be registered to the colour image and have its shape; seqwalker doctor --ros checks.
topics:
  ros__parameters:
    color: /oakd/rgb/preview/image_raw
    camera_info: /oakd/rgb/preview/camera_info
    depth: /oakd/stereo/image_raw
/**:
  ros__parameters:
    pose_source: tf
    frame: map
    enable_stamped_cmd_vel: true
    use_scan: true
    robot.height_m: 0.4
    robot.climb_m: 0.05
