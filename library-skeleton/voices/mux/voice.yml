name: Mux
for: "summarises, formats and does the roundtable's dull work"
model: sonnet
# The roundtable's distiller keeps its memory.
memory: distilled
