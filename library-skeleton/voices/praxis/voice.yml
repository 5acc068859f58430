name: Praxis
for: "ends the roundtable's deliberation, and names owners"
model: sonnet
# The roundtable's distiller keeps its memory.
memory: distilled
