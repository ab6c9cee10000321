description: Baseline with segments of equal length.
decoder: equal_spacing
titlers: [plain]
