<?xml version="1.0" encoding="UTF-8"?>
<!-- The service and the notifications, compiled against Android and run under Robolectric. -->
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>app.holdfast</groupId>
    <artifactId>holdfast-jvm</artifactId>
    <version>0</version>
  </parent>
  <artifactId>shell</artifactId>

  <properties>
    <android.version>16-robolectric-13921718</android.version>
    <android.runtime>${project.build.directory}/android-runtime</android.runtime>
    <androidx.test>${project.build.directory}/androidx-test</androidx.test>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.robolectric</groupId>
      <artifactId>android-all</artifactId>
      <version>${android.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.robolectric</groupId>
      <artifactId>robolectric</artifactId>
      <version>4.16</version>
      <scope>test</scope>
      <exclusions>
        <!-- Android archives, which Maven cannot put on a class path. They are unpacked below. -->
        <exclusion><groupId>androidx.test</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>androidx.test.espresso</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>src/test/java</testSourceDirectory>
    <testResources>
      <testResource><directory>src/test/resources</directory></testResource>
    </testResources>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>android-runtime</id>
            <phase>process-test-resources</phase>
            <goals><goal>copy</goal></goals>
            <configuration>
              <artifactItems>
                <artifactItem><groupId>org.robolectric</groupId><artifactId>android-all-instrumented</artifactId><version>${android.version}-i7</version></artifactItem>
              </artifactItems>
              <outputDirectory>${android.runtime}</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>androidx-test</id>
            <phase>process-test-resources</phase>
            <goals><goal>copy</goal></goals>
            <configuration>
              <artifactItems>
                <artifactItem><groupId>androidx.test</groupId><artifactId>monitor</artifactId><version>1.8.0</version><type>aar</type><outputDirectory>${androidx.test}</outputDirectory><destFileName>monitor.aar</destFileName></artifactItem>
                <artifactItem><groupId>androidx.test.espresso</groupId><artifactId>espresso-idling-resource</artifactId><version>3.7.0</version><type>aar</type><outputDirectory>${androidx.test}</outputDirectory><destFileName>idling.aar</destFileName></artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <phase>test-compile</phase>
            <goals><goal>run</goal></goals>
            <configuration>
              <target>
                <unzip src="${androidx.test}/monitor.aar" dest="${androidx.test}/monitor"/>
                <unzip src="${androidx.test}/idling.aar" dest="${androidx.test}/idling"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- R.java is written by aapt2: see scripts/lib/android.ts. -->
          <compileSourceRoots>
            <root>${app.src}/main/java</root>
            <root>${project.build.directory}/resources/java</root>
          </compileSourceRoots>
          <!-- These two need Capacitor, and so androidx. CapacitorTypesTest checks them. -->
          <excludes>
            <exclude>**/MainActivity.java</exclude>
            <exclude>**/StreamHostPlugin.java</exclude>
          </excludes>
        </configuration>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots combine.self="override"><root>${project.basedir}/src/test/java</root></compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <additionalClasspathElements>
            <element>${androidx.test}/monitor/classes.jar</element>
            <element>${androidx.test}/idling/classes.jar</element>
          </additionalClasspathElements>
          <systemPropertyVariables>
            <robolectric.offline>true</robolectric.offline>
            <robolectric.dependency.dir>${android.runtime}</robolectric.dependency.dir>
          </systemPropertyVariables>
          <argLine>${quick.start} --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/jdk.internal.access=ALL-UNNAMED --enable-native-access=ALL-UNNAMED</argLine>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>animal-sniffer-maven-plugin</artifactId>
        <version>1.24</version>
        <executions>
          <execution>
            <id>min-sdk</id>
            <phase>process-classes</phase>
            <goals><goal>check</goal></goals>
          </execution>
        </executions>
        <configuration>
          <signature><groupId>net.sf.androidscents.signature</groupId><artifactId>android-api-level-24</artifactId><version>7.0_r2</version></signature>
          <ignoreDependencies>false</ignoreDependencies>
          <annotations><annotation>android.annotation.SuppressLint</annotation></annotations>
          <ignores>
            <ignore>okhttp3.*</ignore>
            <ignore>okio.*</ignore>
            <!-- What javac emits for records and switches, and Android's dexer rewrites. -->
            <ignore>java.lang.Record</ignore>
            <ignore>java.lang.MatchException</ignore>
          </ignores>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
