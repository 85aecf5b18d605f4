<?xml version="1.0"?>
<package format="3">
  <name>seqwalker_planner</name>
  <version>0.2.0</version>
  <description>The planner node: takes instructions and carries out their tasks.</description>
  <maintainer email="maintainers@users.noreply.seqwalker.example">SeqWalker maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>seqwalker_ros</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
