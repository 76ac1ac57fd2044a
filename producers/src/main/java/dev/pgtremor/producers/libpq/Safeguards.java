package dev.pgtremor.producers.libpq;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The keywords by which a client decides whether to trust a server, and what pgjdbc makes of them. */
final class Safeguards {
    private static final Map<String, String> PROPERTY_NAMES = Map.of(
            "channel_binding", "channelBinding",
            "require_auth", "requireAuth",
            "gssencmode", "gssEncMode",
            "krbsrvname", "kerberosServerName",
            "sslnegotiation", "sslNegotiation",
            "sslmode", "sslmode",
            "sslrootcert", "sslrootcert",
            "sslcert", "sslcert",
            "sslkey", "sslkey",
            "sslpassword", "sslpassword");

    private Safeguards() {}

    /** The driver's properties for them. */
    static Map<String, String> properties(Map<String, String> keywords, boolean bySocket) {
        Map<String, String> properties = new HashMap<>();
        PROPERTY_NAMES.forEach(
                (keyword, property) -> properties.compute(property, (name, none) -> keywords.get(keyword)));
        if (bySocket) {
            properties.putAll(Map.of("sslmode", "disable", "gssEncMode", "disable"));
            properties.remove("sslNegotiation");
        } else if ("system".equals(keywords.get("sslrootcert"))) {
            properties.putAll(
                    Map.of("sslmode", "verify-full", "sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory"));
        } else if ("require".equals(keywords.get("sslmode")) && hasRootCertificate(keywords)) {
            // libpq checks the certificate whenever it has a root to check it against.
            properties.put("sslmode", "verify-ca");
        }
        return properties;
    }

    /** A keyword that applies to this connection, and that pgjdbc cannot obey. */
    static Optional<String> unsupported(Map<String, String> keywords, boolean bySocket) {
        if (bySocket) {
            return Optional.of("requirepeer").filter(keywords::containsKey);
        }
        if ("disable".equals(keywords.get("sslmode"))) {
            return Optional.empty();
        }
        // Java speaks TLS 1.2 and 1.3.
        Map<String, String> obeyed = Map.of(
                "sslcertmode", "allow",
                "ssl_min_protocol_version", "(?i)TLSv1(\\.[12])?",
                "ssl_max_protocol_version", "(?i)TLSv1\\.3");
        return Stream.of("sslcrl", "sslcrldir", "sslcertmode", "ssl_min_protocol_version", "ssl_max_protocol_version")
                .filter(keywords::containsKey)
                .filter(keyword -> !keywords.getOrDefault(keyword, "").matches(obeyed.getOrDefault(keyword, "")))
                .findFirst();
    }

    private static boolean hasRootCertificate(Map<String, String> keywords) {
        return Files.isRegularFile(Path.of(keywords.getOrDefault("sslrootcert", "")));
    }
}
