<?xml version="1.0"?>
<package format="3">
  <name>seqwalker_base</name>
  <version>0.2.0</version>
  <description>Drives a real base on cmd_vel, with its own obstacle stop.</description>
  <maintainer email="maintainers@users.noreply.seqwalker.example">SeqWalker maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>std_msgs</exec_depend>
  <exec_depend>seqwalker_ros</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
