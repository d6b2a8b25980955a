<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.once</groupId>
    <artifactId>once-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>once-consumer</artifactId>
  <name>Once shop consumer</name>
  <description>Applies the shop's order, stock and like events, serves reads, and tells partners.</description>

  <dependencies>
    <dependency>
      <groupId>dev.once</groupId>
      <artifactId>once-shared-model</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.once</groupId>
      <artifactId>once-shop-service</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.once</groupId>
      <artifactId>once-console</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- The driver's classes carry these annotations, and the compiler warns without them. -->
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>3.49.5</version>
      <scope>provided</scope>
    </dependency>

    <dependency>
      <groupId>dev.once</groupId>
      <artifactId>once-stack</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>consumer</finalName>
    <plugins>
      <plugin>
        <!-- Other modules depend on the plain jar; target/consumer.jar is the one that runs. -->
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${project.build.directory}/plain</outputDirectory>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
        <configuration>
          <attach>false</attach>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
