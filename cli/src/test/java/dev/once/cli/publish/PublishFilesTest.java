package dev.once.cli.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.cli.Once;
import dev.once.internal.envelope.Envelope;
import dev.once.internal.envelope.Reading;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code publish} makes of files. In the tables, {@code ~} is a line break. */
class PublishFilesTest {

    private static final String EVENT = """
            {"eventId":"é-1","type":"stock.received","productId":7,"quantity":1200}""";

    private record Result(int exitCode, String out, String err) {
        List<Envelope> events() {
            assertThat(exitCode).as(err).isZero();
            ShopReader reader = new ShopReader();
            return out.lines()
                    .map(line -> ((Reading.Valid) reader.read(line.getBytes(UTF_8), 0)).envelope())
                    .toList();
        }
    }

    @TempDir
    Path temp;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF" + EVENT + "\r\n\r\n",
                "[\n  " + EVENT + "\n]\n",
                "{\"Event_ID\":\"é-1\",\"TYPE\":\"Stock.Received\",\"ProductId\":7,\"quantity\":1.2e3}",
                "eventId,type,productId,quantity\né-1,stock.received,7,1200",
                "\uFEFFeventId;type;productId;quantity\r\né-1;stock.received;7;1.200,00\r\n",
                "Event ID\tEvent Type\tPRODUCT_ID\tQuantity\ré-1\tSTOCK.RECEIVED\t007\t1 200\r",
                "Goods, by type\n\n,,,\n eventId , type,productId,quantity,\n,,,\n \"é-1\" ,stock.received,7\u00A0,1200.0,\n",
                "eventId,type,productId,quantity\né-1,stock.received,７,1.200E+03",
                "sep=;\n;eventId;type;productId;quantity;userId\n0;é-1;stock.received;7;\"1,200.00\";\n",
                "eventId,type,productId,quantity\né-1,stock.received,7,1200\neventId,type,productId,quantity\n"
            })
    void aFileAsPeopleSaveItGivesTheEventOfTheCleanOne(String content) throws IOException {
        assertThat(check(content).events()).isEqualTo(check(EVENT).events()).hasSize(1);
    }

    @Test
    void anotherEncodingIsReadWhenNamedOrMarkedAndRefusedOtherwise() throws IOException {
        byte[] western = EVENT.getBytes(Charset.forName("windows-1252"));

        assertThat(check(western, "--encoding", "windows-1252").out()).isEqualTo(EVENT + "\n");
        assertThat(check(EVENT.getBytes(Charset.forName("UTF-16"))).out()).isEqualTo(EVENT + "\n");
        assertThat(check(western).err()).contains("is not valid UTF-8", "--encoding");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2027-01-13T15:00:00+09:00       | --zone=UTC
            2027-01-13 06:00:00 UTC         | --zone=Asia/Seoul
            2027-01-13 15:00:00.000 +0900   | --zone=UTC
            2027/1/13 15:00                 | --zone=Asia/Seoul
            2027. 1. 13. 오후 3:00:00        | --zone=Asia/Seoul
            13.01.2027 07:00                | --zone=Europe/Berlin
            1/13/2027 1:00 AM               | --zone=America/New_York
            13/01/2027 06:00Z               | --date-order=dmy
            Wed, 13 Jan 2027 06:00:00 GMT   | --zone=Asia/Seoul
            January 13, 2027 6:00 am        | --zone=UTC
            2027-01-13                      | --zone=-06:00
            20270113T060000Z                | --zone=UTC
            1799820000000                   | --zone=UTC
            """)
    void aTimeIsReadInItsUsualSpellings(String time, String option) throws IOException {
        Result result = check("eventId;type;userId;productId;occurredAt\na;like.added;1;2;" + time, option);

        assertThat(result.events()).extracting(Envelope::time).containsExactly(Instant.parse("2027-01-13T06:00:00Z"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            b,stock.received,1,1.200                      | line 3: quantity: '1.200' could have a thousands separator
            b,stock.received,1,10.9                       | line 3: quantity: '10.9' is not a whole number
            b,stock.received,1,0                          | line 3: quantity must be a positive
            b,stock.received,1,9223372036854775808        | line 3: quantity: does not fit
            b,stock.received,1,                           | line 3: quantity: is missing
            b,stock.received,1,1,,,200                    | line 3: column 7 holds '200'
            1.23457E+15,stock.received,1,1                | line 3: eventId: '1.23457E+15' may have been rounded
            ,stock.received,1,1                           | line 3: there is no eventId
            b,stock.counted,1,1                           | line 3: type: 'stock.counted' is none of the shop's types
            b,stock.received,1,1,01/02/2027 09:00Z        | line 3: occurredAt: '01/02/2027 09:00Z' could start with
            b,stock.received,1,1,2027-01-02 09:00         | has no offset; name its zone
            b,stock.received,1,1,1799820000               | could count seconds or days
            b,stock.received,1,1,2027-02-30T09:00:00Z     | line 3: the time
            b,stock.received,1,1,,"x~c,stock.received,1,1,, | line 3: note:
            b,\u001B[2J,1,1                               | \\u001b[2J
            """)
    void aWrongOrAmbiguousCsvRowIsNamedAndNothingIsSent(String row, String message) throws IOException {
        Result result = check(
                "eventId,type,productId,quantity,occurredAt,note\na,stock.received,1,1\n" + row.replace('~', '\n'));

        assertRefused(result, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"eventId":"b","type":"stock.received","productId":1,"quantity":1,"quantity":2} | Duplicate
            {"eventId":"b","type":"stock.received","productId":1,"quantity":1e400}          | line 2: quantity
            {"eventId":"b\\u0000","type":"stock.received","productId":1,"quantity":1}       | line 2: the id holds a NUL
            {"eventId":"b\\ud83d","type":"stock.received","productId":1,"quantity":1}       | line 2
            {"eventId":"b","type":"stock.received"~{"eventId":"c"}                          | starts on line 2
            42                                                                              | line 2: an event must be
            """)
    void aWrongJsonRowIsNamedAndNothingIsSent(String row, String message) throws IOException {
        assertRefused(check(EVENT + "\n" + row.replace('~', '\n')), message);
    }

    @Test
    void inputPastALimitIsRefused() throws IOException {
        String open = EVENT.substring(0, EVENT.length() - 1);

        assertRefused(check(open + ",\"a\":[" + "1,".repeat(5 << 20) + "1]}"), "8 MiB");
        assertRefused(check(open + ",\"a\":" + "[".repeat(300) + "]".repeat(300) + "}"), "nesting");
        assertRefused(check("eventId,type\n\"" + "x".repeat(9 << 20)), "8 MiB");
    }

    @Test
    void aRowAboveTheHeaderIsNotTakenForATitle() throws IOException {
        assertRefused(
                check("a,stock.received,1,1\neventId,type,productId,quantity\n"), "line 1: this row could be an event");
    }

    @Test
    void idsComeFromTheValuesOfTheNamedColumnsHoweverTheyAreSpelled() throws IOException {
        String[] options = {"--type", "stock.received", "--id-from", "receipt,productId"};

        List<Envelope> csv =
                check("Receipt;Product Id;Quantity\nr:1;7,0;5", options).events();
        List<Envelope> json = check("{\"receipt\":\"r:1\",\"productId\":7.0,\"quantity\":5}", options)
                .events();

        assertThat(csv.get(0).identity()).isEqualTo(json.get(0).identity());
        assertThat(csv.get(0).identity().id()).isEqualTo("r\\:1:7");
        assertRefused(check("receipt,productId,quantity\n,7,5", options), "receipt is missing or empty");
    }

    @Test
    void columnsThatDoNotTellEventsApartAreRefusedAndClashingOwnIdsAreNamed() throws IOException {
        String rows = "\na,7,5\na,7,5\na,8,5";
        String clash = "line 4: has the id of line 2";

        Result own = check("eventId,productId,quantity" + rows, "--type=stock.received");

        assertRefused(check("receipt,productId,quantity" + rows, "--type=stock.received", "--id-from=receipt"), clash);
        assertThat(own.events()).hasSize(3);
        assertThat(own.err()).contains(clash).doesNotContain("line 3");
    }

    @Test
    void aRowKeepsItsOwnSourceOrHasNoneUnlessOneIsGiven() throws IOException {
        String rows = EVENT + """

                {"specversion":"1.0","id":"é-1","source":"/north","type":"stock.received","data":{"productId":7,"quantity":1200}}
                """;

        List<Envelope> bare = check(rows).events();
        List<Envelope> sourced = check(rows, "--source", "/south").events();
        List<Envelope> csv = check("eventId,source,type,productId,quantity\né-1,/north,stock.received,7,1200")
                .events();

        assertThat(bare).extracting(event -> event.identity().source()).containsExactly("", "/north");
        assertThat(sourced).extracting(event -> event.identity().source()).containsExactly("/south", "/north");
        assertThat(sourced)
                .extracting(Envelope::fingerprint)
                .containsOnly(bare.get(0).fingerprint());
        assertThat(csv).containsExactly(bare.get(1));
    }

    @Test
    void csvValuesTakeTheTypesOfTheSchema() throws IOException {
        String header = "eventId,type,orderId,userId,cartId,lines\n1,order.placed,007,08,9,";
        String lines = "[{\"productId\":1,\"quantity\":2,\"unitPrice\":3}]";

        assertThat(check(header + "\"" + lines.replace("\"", "\"\"") + "\"").out())
                .contains("\"orderId\":\"007\",\"userId\":8,\"cartId\":\"9\",\"lines\":" + lines);
        assertRefused(check(header + "\"[],\"\"more\"\":1\""), "must be JSON");
    }

    private static void assertRefused(Result result, String message) {
        assertThat(result.err()).contains(message);
        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
    }

    private Result check(String content, String... options) throws IOException {
        return check(content.getBytes(UTF_8), options);
    }

    private Result check(byte[] content, String... options) throws IOException {
        Path file = Files.write(temp.resolve("events"), content);
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Once.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(Stream.of("publish", "--dry-run", file.toString()), Stream.of(options))
                        .toArray(String[]::new));
        return new Result(exitCode, out.toString(), err.toString());
    }
}
