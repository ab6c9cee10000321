description: Baseline with segments of equal length.
baseline: true
decoder: equal_spacing
titlers: [plain]
