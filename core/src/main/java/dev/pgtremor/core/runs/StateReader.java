package dev.pgtremor.core.runs;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads a stored analysis of today's version or of an earlier one, and refuses a later one. */
final class StateReader extends JsonDeserializer<RunAnalysis> {
    @Override
    public RunAnalysis deserialize(JsonParser json, DeserializationContext context) throws IOException {
        ObjectNode state = context.readValue(json, ObjectNode.class);
        int version = state.path("state_version").asInt(1);
        if (version > AnalysisState.VERSION) {
            throw new IOException("a run's analysis has state version " + version + ", and this pgtremor reads up to "
                    + AnalysisState.VERSION + "; upgrade pgtremor");
        }
        StateMigration.migrate(version, state);
        return new RunAnalysis(context.readTreeAsValue(state, AnalysisState.class), Detectors.ALL, (tree, type) -> {
            try {
                return context.readTreeAsValue(tree, type);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
