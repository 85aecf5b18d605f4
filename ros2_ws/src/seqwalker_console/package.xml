<?xml version="1.0"?>
<package format="3">
  <name>seqwalker_console</name>
  <version>0.2.0</version>
  <description>A web page and an HTTP interface to run the robot from.</description>
  <maintainer email="maintainers@users.noreply.seqwalker.example">SeqWalker maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>seqwalker_client</exec_depend>
  <exec_depend>seqwalker_ros</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
