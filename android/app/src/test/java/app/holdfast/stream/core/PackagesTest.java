package app.holdfast.stream.core;

import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.Test;

public class PackagesTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("UnitTest/"))
          .importPackagesOf(Host.class);

  @Test
  public void haveNoCycles() {
    slices().matching("app.holdfast.stream.(**)").should().beFreeOfCycles().check(CORE);
  }

  @Test
  public void leaveTheProtocolsToTheHost() {
    layeredArchitecture()
        .consideringAllDependencies()
        .layer("host")
        .definedBy("..core")
        .layer("task")
        .definedBy("..core.task")
        .layer("session")
        .definedBy("..core.session")
        .whereLayer("task")
        .mayOnlyBeAccessedByLayers("host")
        .whereLayer("session")
        .mayOnlyBeAccessedByLayers("host")
        .check(CORE);
  }
}
