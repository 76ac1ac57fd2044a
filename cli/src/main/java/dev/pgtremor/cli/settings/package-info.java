/** Settings: from the environment, else from config.yaml in the home, else defaults. */
@NullMarked
package dev.pgtremor.cli.settings;

import org.jspecify.annotations.NullMarked;
