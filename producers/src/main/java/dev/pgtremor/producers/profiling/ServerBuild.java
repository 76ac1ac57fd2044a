package dev.pgtremor.producers.profiling;

import dev.pgtremor.core.events.Profile;
import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfNoteSection;
import net.fornwall.jelf.ElfSection;
import net.fornwall.jelf.ElfSymbol;
import org.jspecify.annotations.Nullable;

/**
 * What a server's executable lets a profile tell.
 *
 * @param id its build id, or else a checksum of its code; null if it cannot be read
 * @param symbols whether its static functions have names, in the file itself or in an installed file of debugging symbols
 * @param framePointers whether its functions keep the chain that the kernel follows to their callers
 */
record ServerBuild(@Nullable String id, boolean symbols, boolean framePointers) {
    private static final ServerBuild UNKNOWN = new ServerBuild(null, false, false);
    private static final Path DEBUG_FILES = Path.of("/usr/lib/debug/.build-id");
    private static final int X86_64 = 62;
    private static final int AARCH64 = 183;

    /** Exported by every release. Each calls others at once, so its prologue comes first. */
    private static final List<String> WITNESSES =
            List.of("PortalRun", "PortalStart", "standard_ExecutorStart", "standard_planner", "heap_insert");

    private static final int PROLOGUE_BYTES = 40;

    /** "push %rbp", and soon after it "mov %rsp,%rbp". The compiler may put other instructions between them. */
    private static final Pattern X86_PROLOGUE = Pattern.compile("(..)*55(..)*4889e5.*");

    /** "mov x29, sp", or "add x29, sp, #N". */
    private static final Pattern ARM_PROLOGUE = Pattern.compile("(.{8})*fd.[37bf][0-3].91.*");

    static ServerBuild of(Path executable) {
        try (FileChannel channel = FileChannel.open(executable)) {
            MappedByteBuffer bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
            ElfFile elf = ElfFile.from(bytes);
            ElfSection code = elf.firstSectionByName(".text");
            if (code == null) {
                return UNKNOWN;
            }
            String id = elf.firstSectionByName(".note.gnu.build-id") instanceof ElfNoteSection note
                    ? HexFormat.of().formatHex(note.descriptorBytes())
                    : checksum(bytes, code);
            Path debugFile = DEBUG_FILES.resolve(id.substring(0, 2)).resolve(id.substring(2) + ".debug");
            long chained = WITNESSES.stream()
                    .filter(name -> setsFramePointer(elf, bytes, code, name))
                    .count();
            return new ServerBuild(
                    id, elf.getSymbolTableSection() != null || Files.exists(debugFile), 2 * chained > WITNESSES.size());
        } catch (IOException | RuntimeException unreadable) {
            // The reader throws whatever a damaged file or a script makes it run into.
            return UNKNOWN;
        }
    }

    /** That of a running server. */
    static ServerBuild of(long pid) {
        return of(Path.of("/proc/" + pid + "/exe"));
    }

    /** The same method, applied to this build. */
    Profile.Method profiledBy(Profile.Method method) {
        return new Profile.Method(method.frequencyHz(), method.callGraph(), method.kernel(), symbols, id);
    }

    private static boolean setsFramePointer(ElfFile elf, MappedByteBuffer bytes, ElfSection code, String function) {
        ElfSymbol symbol = elf.getELFSymbol(function);
        if (symbol == null || (elf.e_machine != X86_64 && elf.e_machine != AARCH64)) {
            return false;
        }
        byte[] prologue = new byte[PROLOGUE_BYTES];
        bytes.get((int) (symbol.st_value - code.header.sh_addr + code.header.sh_offset), prologue);
        return (elf.e_machine == X86_64 ? X86_PROLOGUE : ARM_PROLOGUE)
                .matcher(HexFormat.of().formatHex(prologue))
                .matches();
    }

    private static String checksum(MappedByteBuffer bytes, ElfSection code) {
        CRC32C sum = new CRC32C();
        sum.update(bytes.slice((int) code.header.sh_offset, (int) code.header.sh_size));
        return HexFormat.of().toHexDigits((int) sum.getValue());
    }
}
