<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds and tests the sources of ../app on a plain JVM, for machines without the Android SDK. -->
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>app.holdfast</groupId>
  <artifactId>holdfast-jvm</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <modules>
    <module>core</module>
    <module>shell</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>21</maven.compiler.release>
    <!-- For the tests' JVMs, which end before the optimising compiler would pay. -->
    <quick.start>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</quick.start>
    <app.src>${project.basedir}/../../app/src</app.src>

    <!-- The same names and values as in ../variables.gradle. -->
    <junitVersion>4.13.2</junitVersion>
    <archunitVersion>1.4.1</archunitVersion>
    <okhttpVersion>5.3.2</okhttpVersion>
    <androidJsonVersion>0.0.20131108.vaadin1</androidJsonVersion>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>okhttp-jvm</artifactId>
      <version>${okhttpVersion}</version>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>${junitVersion}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>mockwebserver3</artifactId>
      <version>${okhttpVersion}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>okhttp-tls</artifactId>
      <version>${okhttpVersion}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${app.src}/main/java</sourceDirectory>
    <testSourceDirectory>${app.src}/test/java</testSourceDirectory>
    <testResources>
      <testResource>
        <directory>${app.src}/test/resources</directory>
      </testResource>
    </testResources>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <failOnWarning>true</failOnWarning>
            <compilerArgs>
              <arg>-Xlint:all,-classfile,-path</arg>
              <arg>-proc:none</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <!-- Where Gradle runs them, so that relative paths mean the same. -->
            <workingDirectory>${app.src}/..</workingDirectory>
            <argLine>${quick.start}</argLine>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <groupId>com.spotify.fmt</groupId>
        <artifactId>fmt-maven-plugin</artifactId>
        <version>2.29</version>
        <!-- All the Java, when run with `-pl core`. It skips a parent project such as this one. -->
        <configuration>
          <sourceDirectory>${app.src}</sourceDirectory>
          <testSourceDirectory>../shell/src</testSourceDirectory>
          <failOnUnknownFolder>true</failOnUnknownFolder>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <version>3.6.0</version>
        <inherited>false</inherited>
        <dependencies>
          <dependency>
            <groupId>com.puppycrawl.tools</groupId>
            <artifactId>checkstyle</artifactId>
            <version>10.26.1</version>
          </dependency>
        </dependencies>
        <configuration>
          <configLocation>checkstyle.xml</configLocation>
          <includeResources>false</includeResources>
          <includeTestResources>false</includeTestResources>
          <sourceDirectories>
            <directory>../app/src/main</directory>
            <directory>../app/src/test</directory>
            <directory>shell/src</directory>
          </sourceDirectories>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
