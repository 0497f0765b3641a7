package dev.snowmelt.model.ports;

/** Snowflake, for one run of a handler. It logs in at its first use, if at all. */
public interface Source extends AutoCloseable {
    SourceCatalog catalog();

    SourceBatches batches();

    SourceProofs proofs();

    SourceScratch scratch();

    SourceAccess access();

    SourceEstate estate();

    @Override
    void close();
}
