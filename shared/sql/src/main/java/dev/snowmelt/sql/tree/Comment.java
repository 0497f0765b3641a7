package dev.snowmelt.sql.tree;

/** @param trailing it follows code on its line */
public record Comment(int line, boolean trailing, String text) {}
