name: Primus
for: "chairs the roundtable, and rules on direction"
model: sonnet
# The roundtable's distiller keeps its memory.
memory: distilled
