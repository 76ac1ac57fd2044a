<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.pgtremor</groupId>
    <artifactId>pgtremor</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>pgtremor-sweep</artifactId>
  <description>Plans, and running them.</description>

  <dependencies>
    <dependency>
      <groupId>dev.pgtremor</groupId>
      <artifactId>pgtremor-postgres</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.pgtremor</groupId>
      <artifactId>pgtremor-producers</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pgtremor</groupId>
      <artifactId>pgtremor-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
