<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.pgtremor</groupId>
    <artifactId>pgtremor</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>pgtremor-dashboards</artifactId>
  <description>Grafana dashboards; the built-in page and the HTML report.</description>

  <dependencies>
    <dependency>
      <groupId>dev.pgtremor</groupId>
      <artifactId>pgtremor-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-core</artifactId>
      <version>3.8.9</version>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>uplot</artifactId>
      <version>1.6.30</version>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>d3-hierarchy</artifactId>
      <version>3.1.2</version>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>preact</artifactId>
      <version>10.27.2</version>
    </dependency>
    <dependency>
      <groupId>dev.pgtremor</groupId>
      <artifactId>pgtremor-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.javascript</groupId>
      <artifactId>closure-compiler</artifactId>
      <version>v20240317</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
