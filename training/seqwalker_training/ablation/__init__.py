"""The paper's ablation tables: measured, written and plotted from one study file."""
