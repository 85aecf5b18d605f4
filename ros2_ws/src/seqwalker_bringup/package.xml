<?xml version="1.0"?>
<package format="3">
  <name>seqwalker_bringup</name>
  <version>0.2.0</version>
  <description>Launch files, parameters and the RViz layout.</description>
  <maintainer email="maintainers@users.noreply.seqwalker.example">SeqWalker maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>habitat_bridge</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>seqwalker_base</exec_depend>
  <exec_depend>seqwalker_client</exec_depend>
  <exec_depend>seqwalker_console</exec_depend>
  <exec_depend>seqwalker_mapping</exec_depend>
  <exec_depend>seqwalker_perception</exec_depend>
  <exec_depend>seqwalker_planner</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
