package com.example.billing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocsTest {
    private static final Pattern SNIPPET = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);

    @ParameterizedTest
    @ValueSource(strings = {"../../README.md", "../../docs/adopting.md"})
    void eachJavaSnippetIsPartOfThisService(String page) throws IOException {
        StringBuilder sources = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of("src"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                sources.append(squeezed(Files.readString(file)));
            }
        }
        List<String> snippets = SNIPPET.matcher(Files.readString(Path.of(page)))
                .results()
                .map(found -> found.group(1))
                .toList();

        assertThat(snippets).isNotEmpty().allMatch(snippet -> sources.indexOf(squeezed(snippet)) >= 0);
    }

    private static String squeezed(String code) {
        return code.replaceAll("\\s", "");
    }
}
