<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.pgtremor</groupId>
    <artifactId>pgtremor</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>pgtremor-transport</artifactId>
  <description>Topics, client settings, and Kafka as a Flux in and out.</description>

  <dependencies>
    <dependency>
      <groupId>dev.pgtremor</groupId>
      <artifactId>pgtremor-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
    </dependency>
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-core</artifactId>
      <version>3.8.9</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
</project>
