package dev.once.cli.publish;

import dev.once.cli.Failure;
import dev.once.cli.Progress;
import dev.once.cli.Terminal;
import dev.once.internal.envelope.Reading;
import dev.once.shop.model.EventType;
import dev.once.shop.model.ShopEvent;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The events of a file in which every row is valid. They are kept on disk, so a file of any length takes the same
 * memory, and what is sent is what was checked even if the file changes or is a pipe.
 */
public final class CheckedFile implements AutoCloseable {

    private static final int MAX_FAULTS = 10;

    private final String name;
    private final RowEncoder encoder;
    private final ShopReader reader = new ShopReader();
    private final ScratchFile events = new ScratchFile();
    private final IdClashes clashes = new IdClashes();
    private final Map<String, Long> countByTopic = new TreeMap<>();
    private final List<String> faults = new ArrayList<>();

    private CheckedFile(String name, RowEncoder encoder) {
        this.name = name;
        this.encoder = encoder;
    }

    /** Reads the whole file, or standard input for {@code -}. Fails with the first faults if any row is wrong. */
    public static CheckedFile check(Path file, FileOptions options, PrintWriter err) {
        boolean piped = file.toString().equals("-");
        CheckedFile checked = new CheckedFile(piped ? "standard input" : file.toString(), new RowEncoder(options));
        try (InputStream bytes = piped ? System.in : new FileInputStream(file.toFile())) {
            checked.read(Rows.open(checked.name, bytes, options), new Progress(err, "checked %,d rows"));
            checked.reportClashes(!options.idFrom.isEmpty(), err);
        } catch (CharacterCodingException e) {
            checked.faults.add(checked.name + " is not valid " + options.encoding + ". Save it as UTF-8, or name its"
                    + " encoding, such as --encoding windows-1252 or --encoding MS949.");
        } catch (IOException e) {
            checked.faults.add("Cannot read " + e.getMessage());
        } catch (Failure e) {
            checked.close();
            throw e;
        }
        if (!checked.faults.isEmpty()) {
            checked.close();
            throw Failure.wrongInput("Nothing was sent.\n" + String.join("\n", checked.faults));
        }
        return checked;
    }

    public long count() {
        return events.count();
    }

    public Map<String, Long> countByTopic() {
        return Collections.unmodifiableMap(countByTopic);
    }

    /** Gives the events in the file's order, as often as it is called. */
    public void forEach(Consumer<Outgoing> action) {
        events.forEach(in -> action.accept(Outgoing.readFrom(in)));
    }

    @Override
    public void close() {
        events.close();
        clashes.close();
    }

    private void read(Rows rows, Progress progress) throws IOException {
        while (faults.size() < MAX_FAULTS) {
            try {
                Row row = rows.next();
                if (row == null) {
                    return;
                }
                add(row, rows.place());
                progress.reached(count());
            } catch (BadRow e) {
                faults.add(Terminal.safe(name + ", " + rows.place() + ": " + e.getMessage()));
            } catch (Unreadable e) {
                faults.add(Terminal.safe(name + ", " + e.getMessage()));
                return;
            }
        }
        faults.add("Checking stopped after " + MAX_FAULTS + " faults.");
    }

    /** Columns that do not tell events apart are a mistake. An upstream's own ids are for its consumer to judge. */
    private void reportClashes(boolean derivedIds, PrintWriter err) {
        for (String clash : clashes.find(MAX_FAULTS)) {
            if (derivedIds) {
                faults.add(name + ", " + clash + "; name more columns in --id-from");
            } else {
                err.println(Terminal.safe(name + ", " + clash + "; the consumer will park one of them as a conflict"));
            }
        }
    }

    private void add(Row row, String place) throws BadRow {
        RowEncoder.Encoded encoded = encoder.encode(row);
        Reading reading = reader.read(encoded.value(), 0);
        if (reading instanceof Reading.Valid valid && valid.data() instanceof ShopEvent data) {
            String topic = EventType.of(data).topic();
            events.add(new Outgoing(topic, data.key(), encoded.value(), encoded.cloudEvent())::writeTo);
            clashes.add(topic, valid.envelope(), place);
            countByTopic.merge(topic, 1L, Long::sum);
        } else {
            throw new BadRow(
                    reading instanceof Reading.Malformed malformed
                            ? malformed.error()
                            : "the shop does not consume its type");
        }
    }
}
