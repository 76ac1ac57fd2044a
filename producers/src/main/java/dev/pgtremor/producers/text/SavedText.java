package dev.pgtremor.producers.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.CharsetDetector;
import com.ibm.icu.text.CharsetMatch;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ReaderInputStream;

/** Turns a file as someone saved it into UTF-8, going by its content and not by its name. */
public final class SavedText {
    /** How much of a file decides its encoding. It is enough for the whole of nearly any table. */
    private static final int SAMPLE_BYTES = 1 << 20;

    /** ICU gives UTF-16 this confidence for any text at all. */
    private static final int NO_EVIDENCE = 10;

    private static final String GZIP = "1f8b";

    /** Our archives begin with {"v":, and are always UTF-8. */
    private static final String ARCHIVE = "7b227622";

    /** Files that hold no text, by their first bytes. */
    private static final Map<String, String> NO_TEXT = Map.ofEntries(
            Map.entry("28b52ffd", "packed with zstd"),
            Map.entry("fd377a58", "packed with xz"),
            Map.entry("425a6839", "packed with bzip2"),
            Map.entry("504b0304", "a zip file or a workbook"),
            Map.entry("d0cf11e0", "a workbook"),
            Map.entry("89504e47", "a picture"),
            Map.entry("ffd8ff", "a picture"),
            Map.entry("47494638", "a picture"),
            Map.entry("25504446", "a PDF"));

    private SavedText() {}

    public static InputStream open(Path file) throws IOException {
        return open(file, SAMPLE_BYTES);
    }

    /** Opens a file whose first {@code sampleBytes} are enough to tell its encoding. */
    public static InputStream open(Path file, int sampleBytes) throws IOException {
        // A stream from Files seeks when it is asked how much is available, which a pipe does not allow.
        boolean pipe = Files.exists(file) && !Files.isRegularFile(file);
        InputStream raw = pipe ? new FileInputStream(file.toFile()) : Files.newInputStream(file);
        try {
            return decode(raw, sampleBytes);
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }

    public static InputStream decode(InputStream raw) throws IOException {
        return decode(raw, SAMPLE_BYTES);
    }

    /** Reads up to {@code count} bytes, or as many as a compressed file holds before it breaks off. */
    public static byte[] firstBytes(InputStream in, int count) throws IOException {
        ByteArrayOutputStream head = new ByteArrayOutputStream();
        try {
            IOUtils.copyLarge(in, head, 0, count);
        } catch (EOFException brokenOff) {
            // Whoever reads that far gets the same exception, and reports it.
        }
        return head.toByteArray();
    }

    private static byte[] peek(BufferedInputStream in, int count) throws IOException {
        in.mark(count + 1);
        byte[] head = firstBytes(in, count);
        in.reset();
        return head;
    }

    private static InputStream decode(InputStream raw, int sampleBytes) throws IOException {
        BufferedInputStream in = new BufferedInputStream(raw);
        if (magicNumber(in).startsWith(GZIP)) {
            in = new BufferedInputStream(new Unpacking(in));
        }
        String magic = magicNumber(in);
        for (Map.Entry<String, String> form : NO_TEXT.entrySet()) {
            if (magic.startsWith(form.getKey())) {
                throw new IOException("it is " + form.getValue()
                        + "; expected a benchmark's output, an archive or a table, as text or gzipped");
            }
        }
        Charset charset = magic.equals(ARCHIVE) ? UTF_8 : charsetOf(peek(in, sampleBytes));
        return charset.equals(UTF_8)
                ? in
                : ReaderInputStream.builder()
                        .setReader(new InputStreamReader(in, charset))
                        .setCharset(UTF_8)
                        .get();
    }

    private static String magicNumber(BufferedInputStream in) throws IOException {
        return HexFormat.of().formatHex(peek(in, 4));
    }

    /** Of the encodings that are not Unicode, only Windows-1252 is read: a few labels cannot tell the others from it. */
    private static Charset charsetOf(byte[] sample) {
        if (isAscii(sample)) {
            // ICU would say the same, but it takes 1 ms for each file of a folder, and longer to load.
            return UTF_8;
        }
        return Charset.forName(Stream.of(new CharsetDetector().setText(sample).detectAll())
                .filter(match -> match.getName().matches("UTF-(8|16.E)") && match.getConfidence() > NO_EVIDENCE)
                .map(CharsetMatch::getName)
                .findFirst()
                .orElse("windows-1252"));
    }

    private static boolean isAscii(byte[] sample) {
        for (byte next : sample) {
            if (next <= 0) {
                return false;
            }
        }
        return true;
    }
}
