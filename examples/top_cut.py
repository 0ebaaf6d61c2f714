"""What record makes the top 16 of 100 after five rounds of Commander?"""

from kirkman.estimators import Swiss, simulated_cut

event = Swiss(players=100, rounds=5, cut=16, preset="commander")
cut = simulated_cut(event, record="1-1")
print(event, cut, sep="\n")

print("\nwins  draws  points  advances")
for record in cut.chances:
    if cut.low - 1 <= record.total <= cut.safe_total:
        print(f"{record.wins:4}  {record.draws:5}  {record.total:6}  {record.chance:8.0%}")

safe = event.minimal_records(cut.safe_total)
print("\nAim for", " or ".join(f"{wins} wins and {draws} draws" for wins, draws in safe))
print(f"From 1-1, {cut.outlook.advances:.0%} advance; after a win, {cut.outlook.after_win:.0%}.")
