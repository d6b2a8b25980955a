package dev.once.bench;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Here, because this module alone has all the others on its class path. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.once");

    @Test
    void modulesUseOnlyWhatTheyMay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("model")
                .definedBy("dev.once.shop.model..")
                .layer("engine")
                .definedBy("dev.once", "dev.once.internal..")
                .layer("console")
                .definedBy("dev.once.console..")
                .layer("service")
                .definedBy("dev.once.shop.service..")
                .layer("producer")
                .definedBy("dev.once.shop.producer..")
                .layer("consumer")
                .definedBy("dev.once.shop.consumer..")
                .layer("stack")
                .definedBy("dev.once.stack..")
                .layer("testkit")
                .definedBy("dev.once.testkit..")
                .layer("cli")
                .definedBy("dev.once.cli..")
                .layer("bench")
                .definedBy("dev.once.bench..")
                .whereLayer("model")
                .mayNotAccessAnyLayer()
                .whereLayer("engine")
                .mayNotAccessAnyLayer()
                .whereLayer("stack")
                .mayNotAccessAnyLayer()
                .whereLayer("console")
                .mayOnlyAccessLayers("engine")
                .whereLayer("service")
                .mayOnlyAccessLayers("model", "engine", "console")
                .whereLayer("producer")
                .mayOnlyAccessLayers("model", "engine", "console", "service")
                .whereLayer("consumer")
                .mayOnlyAccessLayers("model", "engine", "console", "service")
                .whereLayer("testkit")
                .mayOnlyAccessLayers("engine", "stack")
                .whereLayer("cli")
                .mayOnlyAccessLayers("model", "engine", "stack")
                .check(CLASSES);
    }

    @Test
    void theModelNeedsNoFramework() {
        noClasses()
                .that()
                .resideInAPackage("dev.once.shop.model..")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("java..", "org.jspecify..", "dev.once.shop.model..")
                .check(CLASSES);
    }

    @Test
    void theConsumerUsesOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAPackage("dev.once.shop.consumer..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.once.internal..")
                .check(CLASSES);
        slices().matching("dev.once.shop.consumer.(*)..")
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void packagesAreByFeatureAndNotByLayer() {
        noClasses()
                .should()
                .resideInAnyPackage("..controller..", "..repository..", "..dao..", "..dto..", "..util..", "..impl..")
                .check(CLASSES);
    }
}
