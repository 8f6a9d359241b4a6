<?xml version="1.0" encoding="UTF-8"?>
<!-- docberg for a machine that has only a JDK. The launcher finds the jar and lib/ beside submit/. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>tarball</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>${project.basedir}</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>conf/**</include>
        <include>docs/**</include>
        <include>notebooks/*.ipynb</include>
        <include>submit/**</include>
      </includes>
      <excludes>
        <exclude>**/__pycache__/**</exclude>
      </excludes>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>docberg.jar</include>
        <!-- Those that their profiles have built. -->
        <include>docberg-spark-*.jar</include>
        <include>lib/*.jar</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
