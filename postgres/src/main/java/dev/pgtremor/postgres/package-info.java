/** PostgreSQL's programs, and throwaway servers. */
@NullMarked
package dev.pgtremor.postgres;

import org.jspecify.annotations.NullMarked;
