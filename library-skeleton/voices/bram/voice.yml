name: Bram
for: "makes the best case against the consensus"
model: opus
