package app.holdfast.stream;

import static org.junit.Assert.assertEquals;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/**
 * Holds the plugin and the activity to Capacitor's real sources. Those need androidx and cannot be
 * compiled here, so the compiler analyses everything and only the errors in our files count.
 */
public class CapacitorTypesTest {
  private static final Path MODULES = Path.of("../../node_modules/@capacitor");
  private static final Path PLUGIN =
      Path.of("src/main/java/app/holdfast/stream/StreamHostPlugin.java");
  private static final Path ACTIVITY = Path.of("src/main/java/app/holdfast/MainActivity.java");

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private List<String> errorsIn(Path... sources) throws IOException {
    Path standIns = temporary.newFolder().toPath();
    Path activity =
        Files.createDirectories(standIns.resolve("androidx/appcompat/app"))
            .resolve("AppCompatActivity.java");
    Files.writeString(
        activity,
        "package androidx.appcompat.app; public class AppCompatActivity extends android.app.Activity {}");
    String sourcePath =
        MODULES.resolve("android/capacitor/src/main/java") + File.pathSeparator + standIns;
    List<String> options =
        List.of(
            "-sourcepath",
            sourcePath,
            "-classpath",
            System.getProperty("java.class.path"),
            "-d",
            standIns.toString(),
            "-proc:none",
            "-implicit:none",
            "-Xmaxerrs",
            "9999",
            "-XDshould-stop.ifError=FLOW");
    var compiler = javax.tools.ToolProvider.getSystemJavaCompiler();
    var diagnostics = new javax.tools.DiagnosticCollector<javax.tools.JavaFileObject>();
    try (var files = compiler.getStandardFileManager(null, null, null)) {
      ((com.sun.source.util.JavacTask)
              compiler.getTask(
                  null, files, diagnostics, options, null, files.getJavaFileObjects(sources)))
          .analyze();
    }
    return diagnostics.getDiagnostics().stream()
        .filter(each -> each.getKind() == javax.tools.Diagnostic.Kind.ERROR)
        .filter(
            each ->
                each.getSource() == null || !each.getSource().getName().contains("node_modules"))
        .map(Object::toString)
        .toList();
  }

  private Path planted(Path source, String right, String wrong) throws IOException {
    return Files.writeString(
        temporary.newFolder().toPath().resolve(source.getFileName()),
        Files.readString(source).replace(right, wrong));
  }

  private static Set<String> matches(Path file, String regex) throws IOException {
    return Pattern.compile(regex)
        .matcher(Files.readString(file))
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }

  @Test
  public void thePluginTheActivityAndTheDeviceTestTypeCheck() throws IOException {
    Path deviceTest = Path.of("src/androidTest/java/app/holdfast/stream/ServiceSmokeTest.java");
    assertEquals(List.of(), errorsIn(PLUGIN, ACTIVITY, deviceTest));
  }

  @Test
  public void theCheckSeesPlantedMistakes() throws IOException {
    assertEquals(
        1, errorsIn(planted(PLUGIN, "call.getData()", "call.getDatum()"), ACTIVITY).size());
    assertEquals(
        1, errorsIn(PLUGIN, planted(ACTIVITY, "addWebViewListener", "addListener")).size());
  }

  @Test
  public void thePluginHasEveryMethodOfItsDefinitions() throws IOException {
    Set<String> defined =
        matches(
            Path.of("../../src/app/stream-host/definitions.ts"), "(?m)^  (?!addListener)(\\w+)\\(");
    assertEquals(defined, matches(PLUGIN, "@PluginMethod\\s+public void (\\w+)"));
  }
}
