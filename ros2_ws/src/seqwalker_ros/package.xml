<?xml version="1.0"?>
<package format="3">
  <name>seqwalker_ros</name>
  <version>0.2.0</version>
  <description>What SeqWalker's nodes share: their life cycle, topics and message conversions.</description>
  <maintainer email="maintainers@users.noreply.seqwalker.example">SeqWalker maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>rclpy</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>tf2_ros_py</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>seqwalker_environment</exec_depend>
  <exec_depend>seqwalker_interfaces</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
