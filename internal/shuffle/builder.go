package shuffle

// blockBuilder packs items into blocks.
type blockBuilder struct {
	blocks []byte
	open   int // where the last block's header is
	// weight is the last block's payload with whole keys, which a merge may restore.
	weight int
}

func (b *blockBuilder) reset() {
	b.blocks, b.open, b.weight = append(b.blocks[:0], make([]byte, headerSize)...), 0, 0
}

func (b *blockBuilder) endBlock() {
	putWord(b.blocks, b.open, len(b.blocks)-b.open-headerSize)
}

// admit starts a new block unless an item of this weight belongs in the last one.
func (b *blockBuilder) admit(weight int) {
	if b.weight+weight > blockSize && b.weight > 0 {
		b.nextBlock()
	}
	b.weight += weight
}

func (b *blockBuilder) nextBlock() {
	b.endBlock()
	b.open, b.weight = len(b.blocks), 0
	b.blocks = append(b.blocks, make([]byte, headerSize)...)
}

// addGroup appends a head and any followers, less the first strip bytes of the key.
func (b *blockBuilder) addGroup(items []byte, strip int) {
	b.admit(len(items))
	at := len(b.blocks)
	b.blocks = append(b.blocks, items[strip:]...)
	if strip > 0 {
		putWord(b.blocks, at, word(items, 0))
		putWord(b.blocks, at+wordSize, word(items, wordSize)-strip)
	}
}

// addFollower appends a follower of key, as a head if it begins a block. A long
// key makes for long blocks, or repeating it would outweigh the values.
func (b *blockBuilder) addFollower(key, item []byte) {
	if b.weight > 0 && b.weight+len(item) <= blockSize+2*len(key) {
		b.blocks, b.weight = append(b.blocks, item...), b.weight+len(item)
		return
	}
	if b.weight > 0 {
		b.nextBlock()
	}
	value := item[wordSize:]
	b.blocks = append(append(appendWord(appendWord(b.blocks, len(value)), len(key)), key...), value...)
	b.weight = headSize + len(key) + len(value)
}

func (b *blockBuilder) addRepeats(count int) {
	if count > 0 {
		b.blocks, b.weight = appendWord(b.blocks, repeatFlag|count), b.weight+wordSize
	}
}

// finish returns the blocks, which are valid until reset.
func (b *blockBuilder) finish() []byte {
	if b.weight == 0 {
		return b.blocks[:b.open]
	}
	b.endBlock()
	return b.blocks
}

// appendWithPrefix appends a head and any followers, with prefix before the key.
func appendWithPrefix(to, items, prefix []byte) []byte {
	to = appendWord(appendWord(to, word(items, 0)), word(items, wordSize)+len(prefix))
	return append(append(to, prefix...), items[headSize:]...)
}
