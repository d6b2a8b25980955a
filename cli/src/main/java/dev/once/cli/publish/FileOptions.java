package dev.once.cli.publish;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to read a file of events. */
public final class FileOptions {

    @Option(names = "--type", paramLabel = "TYPE", description = "The type of rows that have none, such as like.added.")
    @Nullable
    String type;

    @Option(
            names = "--id-from",
            paramLabel = "COLUMN",
            split = ",",
            description = "The columns that together identify a row that has no eventId.")
    List<String> idFrom = List.of();

    @Option(
            names = "--source",
            paramLabel = "SOURCE",
            description = "The source of rows that have none. The same id from another source is another event.")
    @Nullable
    String source;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "The encoding of a file with no byte order mark, such as windows-1252. Default: UTF-8.")
    Charset encoding = StandardCharsets.UTF_8;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The zone of times with no offset, such as Asia/Seoul.")
    @Nullable
    ZoneId zone;

    @Option(
            names = "--date-order",
            paramLabel = "dmy|mdy",
            description = "Whether 01/02/2027 starts with the day or the month.")
    @Nullable
    DateOrder dateOrder;
}
