<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.snowmelt</groupId>
    <artifactId>snowmelt</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>runtime</artifactId>
  <description>What the five services have in common, wherever they are hosted</description>

  <dependencies>
    <dependency>
      <groupId>dev.snowmelt</groupId>
      <artifactId>eventlog</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.snowmelt</groupId>
      <artifactId>bigquery</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.angus</groupId>
      <artifactId>angus-mail</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.cloud</groupId>
      <artifactId>google-cloud-secretmanager</artifactId>
    </dependency>
  </dependencies>
</project>
