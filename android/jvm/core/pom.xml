<?xml version="1.0" encoding="UTF-8"?>
<!-- The packages of stream.core alone. Android is not on their class path, so an android.* import fails here. -->
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>app.holdfast</groupId>
    <artifactId>holdfast-jvm</artifactId>
    <version>0</version>
  </parent>
  <artifactId>core</artifactId>

  <dependencies>
    <!-- Android's own org.json, whose exceptions are checked. -->
    <dependency>
      <groupId>com.vaadin.external.google</groupId>
      <artifactId>android-json</artifactId>
      <version>${androidJsonVersion}</version>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>${archunitVersion}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <!-- For the device rig, which starts the core in a JVM of its own. -->
          <execution>
            <phase>test-compile</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <includes>
            <include>app/holdfast/stream/core/**/*.java</include>
          </includes>
          <testIncludes>
            <include>app/holdfast/stream/core/**/*.java</include>
          </testIncludes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
